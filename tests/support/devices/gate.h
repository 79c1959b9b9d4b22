// Holding a stream's work back, so that a test decides what has finished.
#pragma once

#include <CL/cl.h>
#include <ndcl.h>
#include <pthread.h>

// Nothing queued after this starts until the gate is let go.
cl_event hold_up(ndcl_stream *stream);
void let_go(cl_event gate);

// Lets go after 100 ms, from a thread that the caller must join.
pthread_t let_go_later(cl_event gate);
