import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/** Usage: Oracle CLASS.METHOD FILE. Calls the method on each text and bytes in the file. */
public class Oracle {
    public static void main(String[] args) throws Exception {
        String[] target = args[0].split("\\.");
        Method method = Class.forName(target[0]).getDeclaredMethod(target[1], String.class, byte[].class);
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(Paths.get(args[1]))));
        try (Writer out = new BufferedWriter(new OutputStreamWriter(System.out, "UTF-8"))) {
            while (in.available() > 0) {
                Object answer;
                try {
                    answer = method.invoke(null, new String(part(in), "UTF-8"), part(in));
                } catch (InvocationTargetException e) {
                    answer = e.getCause();
                }
                out.write(answer + "\uE000\n");
            }
        }
    }

    static byte[] part(DataInputStream in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    static String define(String name, byte[] bytes) {
        try {
            new Recorder(name, bytes).define(name, bytes);
            return "ok";
        } catch (NoClassDefFoundError e) {
            return e.getCause() == null ? e.toString() : "supertype";
        } catch (IncompatibleClassChangeError | ClassCircularityError | VerifyError e) {
            return "supertype";
        }
    }

    static String link(String names, byte[] bytes) throws Exception {
        String[] parts = names.split(" ");
        Recorder loader = new Recorder(parts[1], bytes);
        Class<?> type;
        try {
            type = loader.loadClass(parts[0].replace('/', '.'));
            for (Class<?> parent : type.getInterfaces()) link(parent);
            link(type.getSuperclass());
        } catch (LinkageError e) {
            return "cannot be defined";
        }
        loader.direct.clear();
        String outcome = "ok";
        try {
            link(type);
        } catch (NoClassDefFoundError e) {
            outcome = "missing " + e.getMessage();
        } catch (VerifyError e) {
            outcome = "VerifyError";
        } catch (LinkageError e) {
            return "another class cannot be defined";
        }
        return outcome + "\n" + String.join(" ", loader.direct) + "\n" + String.join(" ", loader.all);
    }

    /** Looking for a method links a class, and runs none of its code. */
    static void link(Class<?> type) throws Exception {
        Field trusted = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        trusted.setAccessible(true);
        try {
            if (type != null) ((MethodHandles.Lookup) trusted.get(null)).findStatic(type, "absent!", MethodType.methodType(void.class));
        } catch (ReflectiveOperationException e) {
            if (!(e.getCause() instanceof NoSuchMethodError) && e.getCause() instanceof LinkageError) throw (LinkageError) e.getCause();
        }
    }

    static URLClassLoader files;

    static byte[] read(String name) throws IOException {
        if (files == null) {
            List<URL> urls = new ArrayList<>();
            for (String path : System.getProperty("path", "").split(File.pathSeparator)) urls.add(new File(path).toURI().toURL());
            files = new URLClassLoader(urls.toArray(new URL[0]));
        }
        URL url = name.startsWith("com/sun/org/apache/") ? files.getResource(name + ".class") : files.findResource(name + ".class");
        if (url == null) return null;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (InputStream in = url.openStream()) {
            byte[] buffer = new byte[8192];
            for (int count; (count = in.read(buffer)) > 0; ) bytes.write(buffer, 0, count);
        }
        return bytes.toByteArray();
    }

    /** Defines every class outside the platform itself, and notes what it is asked for. */
    static class Recorder extends ClassLoader {
        final Set<String> direct = new LinkedHashSet<>(), all = new LinkedHashSet<>();
        final String replaced;
        final byte[] replacement;
        int depth;

        Recorder(String replaced, byte[] replacement) {
            this.replaced = replaced;
            this.replacement = replacement;
        }

        Class<?> define(String name, byte[] bytes) {
            return defineClass(name, bytes, 0, bytes.length);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            String internal = name.replace('.', '/');
            all.add(internal);
            if (depth++ == 0) direct.add(internal);
            try {
                Class<?> known = findLoadedClass(name);
                if (known != null) return known;
                byte[] bytes = internal.equals(replaced) ? replacement : name.startsWith("java.") ? null : read(internal);
                if (bytes == null) return getParent().loadClass(name);
                if (bytes.length == 0) throw new ClassNotFoundException(name);
                return define(name, bytes);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                depth--;
            }
        }
    }
}
