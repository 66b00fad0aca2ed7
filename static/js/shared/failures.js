// Why a call to the API failed, in a sentence.
import { ApiError, isShutOut } from "./api.js";

export function causeOf(error) {
  if (isShutOut(error)) return "This has gone, or you no longer have access to it.";
  return error instanceof ApiError ? error.message : "There is no connection. Try again.";
}
