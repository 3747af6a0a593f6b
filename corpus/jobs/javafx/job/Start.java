package job;

import javafx.application.Application;
import javafx.application.Platform;
import javafx.scene.Group;
import javafx.scene.Scene;
import javafx.scene.shape.Circle;
import javafx.stage.Stage;

public class Start {
    public static class Window extends Application {
        @Override
        public void start(Stage stage) {
            System.out.println(new Scene(new Group(new Circle(10))).snapshot(null).getWidth());
            Platform.exit();
        }
    }

    public static void main(String[] args) {
        Application.launch(Window.class, args);
    }
}
