// Tests in which two things happen at once.
#pragma once

#include <pthread.h>

// Skips the test on a driver that knows no threads, which is Oclgrind.
void need_concurrency(void);

// For a thread that uses the device. The caller joins it.
pthread_t start_thread(void *(*run)(void *), void *argument);
