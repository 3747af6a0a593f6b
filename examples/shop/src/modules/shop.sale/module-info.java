/** Nothing requires this module: service binding alone brings it in. */
module shop.sale {
    requires shop.api;

    provides shop.api.Discount with shop.sale.TenPercentOff;
}
