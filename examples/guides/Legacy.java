/** Written for Java 8, whose JDK had JAXB. */
public final class Legacy {
    private Legacy() {}

    public static void main(String[] args) {
        System.out.println(javax.xml.bind.DatatypeConverter.printHexBinary(new byte[] {42}));
    }
}
