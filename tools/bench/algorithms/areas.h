// AREA(name) stands for the table `name_algorithms`. The includer defines the macro.

// Sorting
AREA(sort)

// Selecting by rank
AREA(select)

// Sets and searches
AREA(sets)

// Indexing
AREA(index)

// Masks
AREA(mask)

// Counting
AREA(count)

// Arranging
AREA(arrange)

// Fourier transforms
AREA(fft)

// Programs
AREA(program)

// Functions and reductions of awkward types and broadcasts
AREA(typed)
