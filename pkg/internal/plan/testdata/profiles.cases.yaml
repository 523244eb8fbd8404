# A rule case has only the built-in profiles.
endToEnd:
  PROFILE_INVALID: profiles_test.go
