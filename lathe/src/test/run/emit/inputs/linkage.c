// The other object of linkage.ll.
int overridden(void) { return 2; }
int shared_common = 5;
