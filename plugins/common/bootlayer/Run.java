package bootlayer;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** One run of bootlayer on a project. docs/plugins.md has the rows that the two exchange. */
final class Run {
    static final String TEAM_FILE = "bootlayer.toml";

    final int status;
    final List<String> report = new ArrayList<>();

    /** {@code answers} gets a question's kind and its subject. */
    Run(List<String> command, Path directory, List<String> project, BiFunction<String, String, List<String>> answers)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
        // A wrapped line could not be pasted into a build file.
        builder.environment().remove("COLUMNS");
        Process process = builder.start();
        try (PrintWriter in = new PrintWriter(new OutputStreamWriter(process.getOutputStream(), StandardCharsets.UTF_8));
                BufferedReader out =
                        new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
            send(project, in);
            for (String line = out.readLine(); line != null; line = out.readLine()) {
                String[] words = line.split("\t", -1);
                if (words.length > 1 && words[0].equals("?")) {
                    send(answers.apply(words[1], words[words.length - 1]), in);
                } else {
                    report.add(line);
                }
            }
            status = process.waitFor();
        } finally {
            process.destroy();
        }
    }

    private static void send(List<String> rows, PrintWriter in) {
        rows.forEach(row -> in.print(row + "\n"));
        in.print("\n");
        in.flush();
    }

    static String row(Object... words) {
        List<String> texts = new ArrayList<>();
        for (Object word : words) {
            texts.add(String.valueOf(word).replaceAll("[\t\r\n]", " "));
        }
        return String.join("\t", texts);
    }

    /** The project's own file, or else that of the whole build. Null if there is none. */
    static Path teamFile(Path project, Path build) {
        for (Path directory = project; directory != null && directory.startsWith(build); directory = directory.getParent()) {
            if (Files.isRegularFile(directory.resolve(TEAM_FILE))) {
                return directory.resolve(TEAM_FILE);
            }
        }
        return null;
    }

    /** {@code reports} is the path of each report, less its ending. */
    static List<String> command(Path binary, String goal, Path teamFile, Path reports) {
        List<String> command = new ArrayList<>(List.of(binary.toString(), goal, "--project", "--format=text"));
        command.addAll(List.of("--write-report=" + reports + ".html", "--write-report=" + reports + ".sarif"));
        command.add(teamFile == null ? "--no-config" : "--config=" + teamFile);
        return command;
    }

    /** Why the build fails. */
    String failure(Path reports) {
        return status == 1 ? "bootlayer found errors. The whole report is " + reports + ".html"
                : "bootlayer could not do its job: " + String.join("\n", report);
    }
}
