package shop.print;

/** In the same jar as {@code Coupon}, but in a package of its own, so it loads. */
public final class Receipt { }
