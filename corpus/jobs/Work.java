package shop;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.commons.io.input.ReaderInputStream;
import org.apache.commons.text.StringSubstitutor;

/** What the plug-in of each host does with its libraries. */
public final class Work implements Runnable {
    @Override
    public void run() {
        String json = StringSubstitutor.createInterpolator().replace("{\"java\": \"${java:version}\"}");
        try (ReaderInputStream in = ReaderInputStream.builder().setReader(new StringReader(json)).get()) {
            ObjectMapper mapper = new ObjectMapper();
            System.out.println(mapper.writeValueAsString(mapper.readValue(in, Map.class)));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
