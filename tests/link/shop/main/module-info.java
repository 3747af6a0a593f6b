module shop {
    requires com.fasterxml.jackson.databind;
}
