BEGIN_THREAD
int (*rows)[2] = reinterpret_cast<int (*)[2]>(s);
PROBE rows[lane][1];
END_THREAD
