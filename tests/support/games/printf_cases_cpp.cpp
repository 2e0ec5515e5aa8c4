/* The same cases, through the C++ side of the macros. */
#include "printf_cases.c" // NOLINT(bugprone-suspicious-include): one source for both languages
