module shop {
    requires com.fasterxml.jackson.databind;
    requires org.apache.commons.io;
    requires org.apache.commons.text;

    provides java.lang.Runnable with shop.Work;
}
