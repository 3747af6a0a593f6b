package prices;

public class Prices {
    public static String total(int count, String currency) {
        return count * 5 + " " + currency;
    }
}
