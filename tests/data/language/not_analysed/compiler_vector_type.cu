typedef float Four __attribute__((vector_size(16)));

BEGIN_THREAD
((Four*)s)[lane];
END_THREAD
