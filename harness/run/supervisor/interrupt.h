/* Ctrl-C, a hang-up or a request to terminate: the run stops, but keeps its finished rows. */
#ifndef HARNESS_INTERRUPT_H
#define HARNESS_INTERRUPT_H

/* From now on such a signal is only noted. */
void interrupt_catch(void);
int interrupt_signal(void); /* 0 if none has come */
/* Ends the program by the signal that came, if any, so that a calling shell stops too. */
void interrupt_pass_on(void);

#endif
