package orders;

import prices.Prices;

public class Main {
    public static void main(String[] args) {
        System.out.println(Prices.total(3, "EUR"));
    }
}
