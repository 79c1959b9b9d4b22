// Adding a call to a backlog.
#pragma once

#include "scope/backlog.h"

ndcl_status hold_work(scope_state *scope, const held_work *work);
