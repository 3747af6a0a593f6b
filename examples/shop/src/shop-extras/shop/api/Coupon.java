package shop.api;

/** Written before the shop had modules. Its package now belongs to one, so it can never load. */
public final class Coupon { }
