// Running a module's entry function as a whole program.

void laminir_entry(void);

// The `main` of an executable calls this with null.
int laminir_start(Report *shared) {
  report = shared;
  catch_crashes();
  pthread_t thread;
  if (start_thread(&thread, laminir_entry)) pthread_join(thread, NULL);
  else with_signal_stack((void *)laminir_entry);
  if (fflush(stdout) == 0 && !ferror(stdout)) return 0;
  fputs("error: cannot write the output\n", stderr);
  return 1;
}

int laminir_main(void) { return laminir_start(NULL); }
