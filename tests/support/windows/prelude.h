// The build puts this before each test.
#pragma once

#include <io.h>
#include <stdlib.h>

#define setenv(name, value, overwrites) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")

// <io.h> has a function of this name.
#define tell tell_story
