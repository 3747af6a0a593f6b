package shop.core;

class Till {
    private Prices prices;

    int total(String item, int count) {
        return prices.of(item) * count;
    }
}
