package prices;

public class Prices {
    public static String total(int count) {
        return count * 5 + " EUR";
    }
}
