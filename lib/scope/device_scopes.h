// What the scopes of one device share.
#pragma once

#include "scope/backlog.h"
#include "scope/known_chains.h"

typedef struct device_scopes {
    pthread_mutex_t lock; // Guards the list. It is never taken under a backlog's lock.
    backlog *backlogs;
    known_chains known;
} device_scopes;
