package shop.core;

interface Prices {
    int of(String item);
}
