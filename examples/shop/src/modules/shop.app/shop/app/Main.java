package shop.app;

import java.util.ServiceLoader;
import shop.api.Discount;
import shop.api.Tax;

/** Prices one basket, and looks for the optional features that an older jar supplies. */
public final class Main {
    private Main() { }

    /** Takes no arguments. */
    public static void main(String[] args) {
        int cents = 5000;
        for (Discount discount : ServiceLoader.load(Discount.class)) {
            cents = discount.apply(cents);
        }
        System.out.println("price: " + cents + " cents, plus " + Tax.percent() + "% tax");
        System.out.println("receipts: " + availability("shop.print.Receipt"));
        System.out.println("coupons: " + availability("shop.api.Coupon"));
    }

    private static String availability(String className) {
        try {
            Class.forName(className);
            return "on";
        } catch (ClassNotFoundException e) {
            return "off, " + e;
        }
    }
}
