final class Hello {}
