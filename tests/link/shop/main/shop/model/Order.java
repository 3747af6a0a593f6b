package shop.model;

public class Order {
    private int count;

    public int getCount() {
        return count;
    }
}
