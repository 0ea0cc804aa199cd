struct Count { int value; Count() : value(0) {} };
struct __attribute__((packed)) Entry { char tag; Count count; };

BEGIN_THREAD
PROBE s[sizeof(Entry) / 4 * lane + 1];
END_THREAD
