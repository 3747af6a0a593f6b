/** An input of the job. */
class Hello {
  int twice(int value) { return 2 * value; }
}
