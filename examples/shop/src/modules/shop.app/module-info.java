/** The till. */
module shop.app {
    requires shop.api;

    uses shop.api.Discount;
}
