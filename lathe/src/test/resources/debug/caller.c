// Linked with tour.c, whose main Lathe inlines here.
int main(void);

int again(void) {
    [[clang::always_inline]] return main() + 1;
}
