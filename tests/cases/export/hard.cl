// The names are macros of the C library, or clash once a keyword has been renamed.
typedef struct { char EPERM; int class, class_, padding_1; } Fields;

kernel void k(global Fields* assert, global long* P_tmpdir, int EDOM, float late, Fields sched_priority) {
    assert[0] = sched_priority;
    P_tmpdir[EDOM] = get_global_id(0) + (long)late;
}
