// The references to OpenCL objects that were taken and not yet released. Any thread may call these.
#pragma once

// Returns the object. Null is no reference.
void *note_reference(void *object);
void note_release(void *object);

int count_references(void);

// Releases of an object to which no reference was held.
int count_stray_releases(void);
