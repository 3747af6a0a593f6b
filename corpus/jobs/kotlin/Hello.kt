fun twice(value: Int) =   2 * value
