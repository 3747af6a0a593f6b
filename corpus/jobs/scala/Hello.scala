object Hello { def twice(value: Int) =   2 * value }
