package cupel.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A JSON object. The JDK has no JSON, and a library could clash with the project's own. */
public final class Json {
    private final Map<String, Object> fields = new LinkedHashMap<>();

    /** Reads a file that cupel wrote, which has no space between its tokens. */
    public static Json read(String file) {
        try {
            return (Json) new Parser(new String(Files.readAllBytes(Paths.get(file)), StandardCharsets.UTF_8)).value();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Json with(String key, Object value) {
        fields.put(key, value);
        return this;
    }

    public boolean is(String key) {
        return Boolean.TRUE.equals(fields.get(key));
    }

    public long number(String key) {
        return (Long) fields.getOrDefault(key, 0L);
    }

    public String text(String key) {
        return (String) fields.getOrDefault(key, "");
    }

    public <T> List<T> list(String key, Class<T> type) {
        List<T> all = new ArrayList<>();
        for (Object element : (List<?>) fields.getOrDefault(key, Collections.emptyList())) {
            all.add(type.cast(element));
        }
        return all;
    }

    public List<String> texts(String key) {
        return list(key, String.class);
    }

    /** Returns it as one line. */
    public byte[] line() {
        return (write(this) + "\n").getBytes(StandardCharsets.UTF_8);
    }

    private static String write(Object value) {
        if (value == null || value instanceof Number || value instanceof Boolean) {
            return String.valueOf(value);
        }
        if (value instanceof Json) {
            return write(((Json) value).fields);
        }
        if (value instanceof Map) {
            StringJoiner object = new StringJoiner(",", "{", "}");
            ((Map<?, ?>) value).forEach((key, field) -> object.add(write(key) + ":" + write(field)));
            return object.toString();
        }
        if (value instanceof Iterable) {
            StringJoiner array = new StringJoiner(",", "[", "]");
            ((Iterable<?>) value).forEach(element -> array.add(write(element)));
            return array.toString();
        }
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : value.toString().toCharArray()) {
            if (c < ' ' || c == '"' || c == '\\') {
                quoted.append("\\u").append(Integer.toHexString(0x10000 + c).substring(1));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }

    private static final class Parser {
        private final String text;
        private int at;

        Parser(String text) {
            this.text = text;
        }

        Object value() {
            if (takes('{')) {
                Json object = new Json();
                while (!takes('}')) {
                    takes(',');
                    String key = (String) value();
                    takes(':');
                    object.fields.compute(key, (same, old) -> value());
                }
                return object;
            }
            if (takes('[')) {
                List<Object> array = new ArrayList<>();
                while (!takes(']')) {
                    takes(',');
                    array.add(value());
                }
                return array;
            }
            return takes('"') ? string() : word();
        }

        private String string() {
            StringBuilder out = new StringBuilder();
            while (!takes('"')) {
                if (!takes('\\')) {
                    out.append(text.charAt(at++));
                } else if (takes('u')) {
                    out.append((char) Integer.parseInt(text.substring(at, at + 4), 16));
                    at += 4;
                } else {
                    out.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at++))));
                }
            }
            return out.toString();
        }

        private Object word() {
            int start = at;
            while (",]}".indexOf(text.charAt(at)) < 0) {
                at++;
            }
            String word = text.substring(start, at);
            if (word.equals("null")) {
                return null;
            }
            return Character.isLetter(word.charAt(0)) ? Boolean.valueOf(word) : (Object) Long.valueOf(word);
        }

        private boolean takes(char c) {
            boolean there = text.charAt(at) == c;
            at += there ? 1 : 0;
            return there;
        }
    }
}
