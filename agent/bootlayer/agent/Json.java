package bootlayer.agent;

import java.util.Map;

/** Writes maps, lists, strings, numbers and booleans as JSON. */
final class Json {
    private Json() {}

    /** Text that is JSON already. */
    static final class Raw {
        final CharSequence text;

        Raw(CharSequence text) {
            this.text = text;
        }
    }

    static StringBuilder write(StringBuilder out, Object value) {
        if (value instanceof Raw) {
            return out.append(((Raw) value).text);
        } else if (value instanceof String) {
            return quote(out, (String) value);
        } else if (value instanceof Map) {
            String separator = "";
            out.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                write(quote(out.append(separator), (String) entry.getKey()).append(':'), entry.getValue());
                separator = ",\n";
            }
            return out.append('}');
        } else if (value instanceof Iterable) {
            String separator = "";
            out.append('[');
            for (Object item : (Iterable<?>) value) {
                write(out.append(separator), item);
                separator = ",";
            }
            return out.append(']');
        }
        return out.append(value);
    }

    private static StringBuilder quote(StringBuilder out, String text) {
        out.append('"');
        for (char c : text.toCharArray()) {
            if (c == '"' || c == '\\' || c < ' ') {
                out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                out.append(c);
            }
        }
        return out.append('"');
    }
}
