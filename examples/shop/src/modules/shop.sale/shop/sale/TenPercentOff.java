package shop.sale;

import shop.api.Discount;

/** The winter sale. */
public final class TenPercentOff implements Discount {
    @Override
    public int apply(int cents) {
        return cents * 90 / 100;
    }
}
