// The scalar of a put, from the four words that hold a vector of it.

#define REPEATED(bytes, words) JOIN(REPEATED_, bytes)(words)
#define REPEATED_1(words) ((uchar)(words)[0])
#define REPEATED_2(words) ((ushort)(words)[0])
#define REPEATED_4(words) ((words)[0])
#define REPEATED_8(words) as_ulong((uint2)((words)[0], (words)[1]))
#define REPEATED_16(words) ((uint4)((words)[0], (words)[1], (words)[2], (words)[3]))
