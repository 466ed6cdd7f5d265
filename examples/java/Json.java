import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;

/** JSON has no NaN or infinity, so they travel as strings. */
class Json {
  private static final JsonSerializer<Double> NUMBER = (value, type, context) ->
      Double.isFinite(value) ? new JsonPrimitive(value) : new JsonPrimitive(value.toString());

  static final Gson GSON = new GsonBuilder()
      .registerTypeAdapter(Double.class, NUMBER)
      .registerTypeAdapter(double.class, NUMBER)
      .create();
}
