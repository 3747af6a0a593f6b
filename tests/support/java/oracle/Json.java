package oracle;

/** A JSON object, written as its members are added. */
final class Json {
    private final StringBuilder members = new StringBuilder();

    /** The value is a string, a boolean, null, another object, or a collection of those. */
    Json with(String key, Object value) {
        if (members.length() > 0) {
            members.append(',');
        }
        write(key);
        members.append(':');
        write(value);
        return this;
    }

    private void write(Object value) {
        if (value instanceof String) {
            members.append('"');
            for (char c : ((String) value).toCharArray()) {
                if (c < ' ' || c == '"' || c == '\\') {
                    members.append("\\u").append(Integer.toHexString(0x10000 + c).substring(1));
                } else {
                    members.append(c);
                }
            }
            members.append('"');
        } else if (value instanceof Iterable) {
            String separator = "";
            members.append('[');
            for (Object element : (Iterable<?>) value) {
                members.append(separator);
                write(element);
                separator = ",";
            }
            members.append(']');
        } else {
            members.append(value);
        }
    }

    @Override
    public String toString() {
        return "{" + members + "}";
    }
}
