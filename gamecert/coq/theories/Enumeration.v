(** Checks the answer to a small game by visiting every profile, in exact fractions. *)

From Coq Require Import Qreals FinFun.
From Gamecert Require Import Sums Answers Fractions.

Lemma profiles_distinct shape : NoDup (profiles shape).
Proof.
  induction shape as [|k shape IH]; cbn; [now repeat constructor|].
  induction (seq_NoDup k 0) as [|a l fresh _ rest]; cbn; [constructor|].
  assert (own : forall s, In s (map (cons a) (profiles shape)) -> hd O s = a)
    by now intros s (t & <- & _)%in_map_iff.
  assert (distinct : NoDup (map (cons a) (profiles shape)))
    by (apply Injective_map_NoDup; [now intros ? ? [=] | trivial]).
  induction distinct as [|s ss new _ IHs]; trivial. constructor; [|auto with datatypes].
  intros [|(b & B & (t & <- & _)%in_map_iff)%in_flat_map]%in_app_or; [easy|].
  apply fresh. now rewrite <- (own (b :: t) (or_introl eq_refl)).
Qed.

Fixpoint distinct (l : list profile) : bool :=
  match l with [] => true | s :: l => negb (member s l) && distinct l end.

Lemma distinct_spec l : distinct l = true -> NoDup l.
Proof.
  induction l as [|s l IH]; constructor; apply andb_prop in H as [new ?]; auto.
  intros E%member_spec. now rewrite E in new.
Qed.

Section Enumeration.
  Variables (shape : list nat) (u : nat -> profile -> Q) (w : profile -> Q).

  Definition stable s : bool := below (length shape) (fun i =>
    let own := u i s in below (nth i shape O) (fun a => Qle_bool (u i (deviate s i a)) own)).

  (** [all] are the equilibria, and [welfares] has the welfare of every profile. *)
  Definition reports (welfares : list Q) (all : list profile) (a : answer) : bool :=
    let '(best, top) := optimum a in
    let regrets := map (fun s => top - w s)%Q all in
    (length all =? count a) && distinct (map fst (listed a)) &&
    forallb (fun '(s, value) => member s all && Qeq_bool (w s) value) (listed a) &&
    member best (profiles shape) && Qeq_bool (w best) top &&
    forallb (fun value => Qle_bool value top) welfares &&
    match wrae a with
    | None => count a =? 0
    | Some (low, high) =>
        existsb (Qeq_bool low) regrets && existsb (Qeq_bool high) regrets &&
        forallb (fun r => Qle_bool low r && Qle_bool r high) regrets
    end.

  Lemma reports_sound utility welfare all a :
    NoDup all -> (forall s, In s all <-> is_equilibrium shape utility s) ->
    (forall s, welfare s = Q2R (w s)) ->
    reports (map w (profiles shape)) all a = true -> solves shape utility welfare a.
  Proof.
    intros N A W. unfold reports, solves.
    destruct (optimum a) as [best top]. cbn [fst snd].
    rewrite !andb_true_iff, !forallb_forall, member_spec, in_profiles, eq_spec, Nat.eqb_eq.
    intros [[[[[[C D] L] B] T] O] E]. repeat apply conj; auto using distinct_spec.
    - now exists all.
    - intros s value [S%member_spec%A V%eq_spec]%L%andb_prop. now rewrite W.
    - rewrite W. lra.
    - intros s S%in_profiles%(in_map w)%O%le_spec. rewrite W. lra.
    - destruct (wrae a) as [[low high]|]; [|now apply Nat.eqb_eq].
      rewrite !andb_true_iff, !existsb_exists, forallb_forall in E. destruct E as [[X Y] Z].
      repeat apply conj;
        [destruct X as (r & (s & <- & S%A)%in_map_iff & ->%eq_spec)
        |destruct Y as (r & (s & <- & S%A)%in_map_iff & ->%eq_spec)|];
        try (exists s; now rewrite W, Q2R_minus).
      intros s S%A%(in_map (fun s => top - w s)%Q)%Z.
      now rewrite andb_true_iff, !le_spec, Q2R_minus, <- W in S.
  Qed.

  Definition agrees := reports (map w (profiles shape)) (filter stable (profiles shape)).

  Lemma agrees_sound utility welfare a :
    (forall i s, utility i s = Q2R (u i s)) -> (forall s, welfare s = Q2R (w s)) ->
    agrees a = true -> solves shape utility welfare a.
  Proof.
    intros U. apply reports_sound; [apply NoDup_filter, profiles_distinct|]. intros s.
    unfold is_equilibrium, stable. rewrite filter_In, in_profiles, below_spec.
    setoid_rewrite below_spec. setoid_rewrite le_spec. setoid_rewrite U. intuition.
  Qed.
End Enumeration.

Fixpoint qleast (n : nat) (f : nat -> Q) : Q :=
  match n with O => f O | S n => let x := qleast n f in if Qle_bool x (f n) then x else f n end.

Lemma qleast_spec n f g : (forall i, f i = Q2R (g i)) -> least n f = Q2R (qleast n g).
Proof.
  intros H. induction n; cbn [least qleast]; trivial. rewrite IHn, H. unfold Rmin.
  generalize (le_spec (qleast n g) (g n)). destruct Rle_dec, Qle_bool; intuition easy.
Qed.

Definition game_agrees (total : nat -> (nat -> Q) -> Q) shape payoffs :=
  let u i s := gain_entry payoffs i (position shape s) in
  agrees shape u (fun s => total (length shape) (fun i => u i s)).

Lemma game_sound total qtotal :
  (forall n f g, (forall i, f i = Q2R (g i)) -> total n f = Q2R (qtotal n g)) ->
  forall shape payoffs a, game_agrees qtotal shape payoffs a = true ->
    solves_game total shape payoffs a.
Proof. intros H shape payoffs a. apply agrees_sound; auto. Qed.

Definition sum_sound := game_sound _ _ qsum_spec.
Definition least_sound := game_sound _ _ qleast_spec.
