package shop.api;

/** A service: a way to pay less. */
public interface Discount {
    /** The price after the discount, in cents. */
    int apply(int cents);
}
