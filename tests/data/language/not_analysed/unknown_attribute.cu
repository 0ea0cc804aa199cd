typedef int Byte __attribute__((mode(QI)));

BEGIN_THREAD
s[sizeof(Byte) * lane];
END_THREAD
