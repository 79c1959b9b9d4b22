// Threads that help a caller with one task at a time, and sleep between tasks. They are kept since
// AMD's driver never frees its record of a thread that has called it.
#pragma once

#include <pthread.h>
#include <stdbool.h>

enum { MAX_HELPERS = 7 };

// Each call takes pieces of the work until none is left, so a single call can do it all.
typedef void crew_task(void *work);

typedef struct {
    pthread_mutex_t lock; // Guards the rest.
    pthread_cond_t called, finished;
    pthread_t helpers[MAX_HELPERS];
    int started;
    crew_task *task; // Null between tasks.
    void *work;
    int wanted; // Helpers that may still join the task.
    int busy;
    bool is_closing;
} crew;

// Starts no thread yet.
void open_crew(crew *self);

void close_crew(crew *self);

// Runs the task in this thread and in at most `helpers` others, and waits for them all. It gets no
// help while the crew has another task, or if no thread can be started.
void work_together(crew *self, int helpers, crew_task *task, void *work);
