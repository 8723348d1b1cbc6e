import "../daemon-main.js";
