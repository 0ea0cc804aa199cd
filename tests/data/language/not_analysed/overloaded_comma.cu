struct A { int operator,(int) { return 1; } };

BEGIN_THREAD
s[(A(), 2) * lane];
END_THREAD
