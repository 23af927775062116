int from_c = 42;

void show(void);

int main(void) { show(); }
