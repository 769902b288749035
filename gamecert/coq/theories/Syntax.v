(** Terms and formulas as data, what they mean, and their normal forms over a table of symbols. *)

From Coq Require Import QArith Qround Qreals List Lra Lia Classical_Prop.
From Gamecert Require Import Notions Analysis Polynomials Table.
Import ListNotations.
Open Scope R_scope.

Inductive term :=
| Var (x : positive) | Int (z : Z) | Poly (p : poly)
| Add (a b : term) | Sub (a b : term) | Mul (a b : term) | Div (a b : term)
| Pow (a : term) (n : nat) | Apply (f : function) (a : term)
| Branch (test : formula) (a b : term)
| Integral (x : positive) (a b body : term)
with formula :=
| Lit (l : literal) | Less (a b : term) | AtMost (a b : term) | Equal (a b : term)
| Not (f : formula) | Implies (f g : formula) | All (fs : formulas) | Any (fs : formulas)
| Integrable (x : positive) (a b body : term) (defined : formula)
with formulas := Nil | Cons (f : formula) (fs : formulas).

Scheme term_mutual := Induction for term Sort Prop
with formula_mutual := Induction for formula Sort Prop
with formulas_mutual := Induction for formulas Sort Prop.
Combined Scheme syntax_ind from term_mutual, formula_mutual, formulas_mutual.

(** These unfold to the very text that the statement printer writes. *)
Fixpoint eval (M : point -> positive -> R) (e : point) (t : term) : R :=
  match t with
  | Var x => e x
  | Int z => IZR z
  | Poly p => value (M e) p
  | Add a b => eval M e a + eval M e b
  | Sub a b => eval M e a - eval M e b
  | Mul a b => eval M e a * eval M e b
  | Div a b => eval M e a / eval M e b
  | Pow a n => eval M e a ^ n
  | Apply f a => apply f (eval M e a)
  | Branch test a b => If holds M e test then eval M e a else eval M e b
  | Integral x a b body => integral (eval M e a) (eval M e b) (fun u => eval M (move e x u) body)
  end
with holds M e (f : formula) : Prop :=
  match f with
  | Lit l => truth (M e) l
  | Less a b => eval M e a < eval M e b
  | AtMost a b => eval M e a <= eval M e b
  | Equal a b => eval M e a = eval M e b
  | Not f => ~ holds M e f
  | Implies f g => holds M e f -> holds M e g
  | All fs => all_hold M e fs
  | Any fs => any_holds M e fs
  | Integrable x a b body defined =>
      integrable (eval M e a) (eval M e b) (fun u => eval M (move e x u) body)
                 (fun u => holds M (move e x u) defined)
  end
with all_hold M e (fs : formulas) : Prop :=
  match fs with
  | Nil => True
  | Cons f fs => match fs with Nil => holds M e f | _ => holds M e f /\ all_hold M e fs end
  end
with any_holds M e (fs : formulas) : Prop :=
  match fs with
  | Nil => False
  | Cons f fs => match fs with Nil => holds M e f | _ => holds M e f \/ any_holds M e fs end
  end.

Definition RealPower a b :=
  Branch (Less (Int 0) a) (Apply Exp (Mul b (Apply Ln a)))
         (Branch (Equal b (Int 0)) (Int 1) (Int 0)).

Definition every (fs : list formula) := All (fold_right Cons Nil fs).

Lemma every_holds M e fs : holds M e (every fs) <-> Forall (holds M e) fs.
Proof.
  induction fs as [|f fs IH]; [easy|]. rewrite Forall_cons_iff, <- IH. destruct fs; cbn; tauto.
Qed.

Definition both f g := All (Cons f (Cons g Nil)).

Notation "'let?' x := a 'in' b" := (match a with Some x => b | None => None end)
  (at level 200, x pattern, a at level 100, b at level 200).

(** Takes apart each hypothesis that says that a chain of [let?] succeeded. *)
Ltac succeeded :=
  repeat match goal with
  | H : Some _ = Some _ |- _ => injection H as H; try subst
  | H : match ?a with Some _ => _ | None => _ end = _ |- _ =>
      destruct a eqn:?; [|discriminate H]
  end.

Definition code (l : literal) : positive := match l with Yes k => k~0 | No k => k~1 end.

Fixpoint adjoin (l : literal) (ls : list literal) : list literal :=
  match ls with
  | [] => [l]
  | m :: rest =>
      if same_literal l m then ls
      else if Pos.ltb (code l) (code m) then l :: ls else m :: adjoin l rest
  end.

Definition tidy : list literal -> list literal :=
  fold_right (fun l ls => if same_literal l (Yes 1) then ls else adjoin l ls) [].

Section Normal.
  Variable table : positive -> definition.
  Variable candidates : definition -> list positive.

  Definition locate d := find (fun k => same_definition (table k) d) (candidates d).
  Definition symbol_for d : option poly := let? k := locate d in Some (symbol k).

  Definition positivity (p : poly) : option literal :=
    match as_constant p with
    | Some c => Some (if (0 <? Qnum c)%Z then Yes 1 else No 1)
    | None => let? k := locate (DPositive (monic p)) in Some (Yes k)
    end.

  Definition conjunction (ls : list literal) : option literal :=
    if existsb (same_literal (No 1)) ls then Some (No 1) else
    match tidy ls with
    | [] => Some (Yes 1)
    | [l] => Some l
    | ls => let? k := locate (DAll ls) in Some (Yes k)
    end.

  Definition is_floor k := match table k with DApply Floor _ => true | _ => false end.
  Definition is_whole : poly -> bool :=
    forallb (fun '(m, c) => Pos.eqb (Qden c) 1 && forallb is_floor m).

  Definition known_value (f : function) (c : Q) : option Q :=
    match f with
    | Inv => if Qeq_bool c 0 then None else Some (Qinv c)
    | Sqrt => let r := Z.sqrt (Qnum c) # Pos.sqrt (Qden c) in
              if Qeq_bool (r * r) c then Some r else None
    | Ln => if Qeq_bool c 1 then Some 0%Q else None
    | Exp => if Qeq_bool c 0 then Some 1%Q else None
    | Floor => Some (Qfloor c # 1)
    end.

  Definition application (f : function) (p : poly) : option poly :=
    match (let? c := as_constant p in known_value f c) with
    | Some c => Some (constant c)
    | None => if function_beq f Floor && is_whole p then Some p else symbol_for (DApply f p)
    end.

  Fixpoint polynomial (t : term) : option poly :=
    match t with
    | Var x => symbol_for (DVariable x)
    | Int z => Some (constant (z # 1))
    | Poly p => Some p
    | Add a b => let? p := polynomial a in let? q := polynomial b in Some (plus p q)
    | Sub a b => let? p := polynomial a in let? q := polynomial b in Some (minus p q)
    | Mul a b => let? p := polynomial a in let? q := polynomial b in Some (times p q)
    | Div a b => let? p := polynomial a in let? q := polynomial b in
                 let? r := application Inv q in Some (times r p)
    | Pow a n => let? p := polynomial a in Some (power p n)
    | Apply f a => let? p := polynomial a in application f p
    | Branch test a b =>
        let? l := proposition test in
        if same_literal l (Yes 1) then polynomial a
        else if same_literal l (No 1) then polynomial b
        else let? p := polynomial a in let? q := polynomial b in symbol_for (DBranch l p q)
    | Integral x a b body =>
        let? p := polynomial a in let? q := polynomial b in let? r := polynomial body in
        symbol_for (DIntegral x p q r)
    end
  with proposition (f : formula) : option literal :=
    match f with
    | Lit l => Some l
    | Less a b => let? p := polynomial a in let? q := polynomial b in positivity (minus q p)
    | AtMost a b => let? p := polynomial a in let? q := polynomial b in
                    let? l := positivity (minus p q) in Some (negate l)
    | Equal a b => let? p := polynomial a in let? q := polynomial b in
                   let? l := positivity (minus p q) in let? m := positivity (minus q p) in
                   conjunction [negate l; negate m]
    | Not f => let? l := proposition f in Some (negate l)
    | Implies f g => let? l := proposition f in let? m := proposition g in
                     let? n := conjunction [l; negate m] in Some (negate n)
    | All fs => let? ls := propositions fs in conjunction ls
    | Any fs => let? ls := propositions fs in
                let? l := conjunction (map negate ls) in Some (negate l)
    | Integrable x a b body defined =>
        let? p := polynomial a in let? q := polynomial b in let? r := polynomial body in
        let? l := proposition defined in let? s := symbol_for (DIntegrable x p q r l) in
        positivity s
    end
  with propositions (fs : formulas) : option (list literal) :=
    match fs with
    | Nil => Some []
    | Cons f fs => let? l := proposition f in let? ls := propositions fs in Some (l :: ls)
    end.

  Variable M : point -> positive -> R.
  Hypothesis HM : is_model table M.
  Hypothesis first : table 1 = DAll [].

  Lemma truth_first e : truth (M e) (Yes 1).
  Proof. cbn. rewrite HM, first. now apply indicator_positive. Qed.

  Lemma locate_sound d k e : locate d = Some k -> M e k = meaning M e d.
  Proof. intros [_ <-%same_definition_eq]%find_some. apply HM. Qed.

  Lemma symbol_for_sound d p e : symbol_for d = Some p -> value (M e) p = meaning M e d.
  Proof. unfold symbol_for. intros. succeeded. rewrite symbol_value. now apply locate_sound. Qed.

  Lemma positivity_sound p l e : positivity p = Some l -> truth (M e) l <-> 0 < value (M e) p.
  Proof.
    unfold positivity. destruct (as_constant p) as [c|] eqn:C; intros; succeeded.
    - rewrite (as_constant_value _ _ _ C), <- Q2R_positive. generalize (truth_first e).
      destruct (0 <? Qnum c)%Z; cbn; intuition easy.
    - cbn. erewrite locate_sound by eassumption. apply monic_sign.
  Qed.

  Lemma tidy_sound e ls : Forall (truth (M e)) (tidy ls) <-> Forall (truth (M e)) ls.
  Proof.
    induction ls as [|l ls IH]; simpl; [easy|]. rewrite Forall_cons_iff, <- IH.
    destruct (same_literal l (Yes 1)) eqn:E.
    - apply same_literal_eq in E as ->. generalize (truth_first e). tauto.
    - clear. induction (tidy ls) as [|m ms IH]; cbn; [apply Forall_cons_iff|].
      destruct (same_literal l m) eqn:E; [apply same_literal_eq in E as ->|destruct (Pos.ltb _ _)];
        rewrite !Forall_cons_iff; tauto.
  Qed.

  Lemma conjunction_sound ls l e :
    conjunction ls = Some l -> truth (M e) l <-> Forall (truth (M e)) ls.
  Proof.
    assert (T := truth_first e). unfold conjunction. destruct (existsb _ ls) eqn:E.
    - apply existsb_exists in E as (m & I & <-%same_literal_eq). intros [= <-].
      rewrite Forall_forall. split; [easy | auto].
    - rewrite <- tidy_sound. destruct (tidy ls) as [|a [|b rest]]; intros; succeeded.
      + easy.
      + rewrite Forall_cons_iff. intuition.
      + cbn. erewrite locate_sound by eassumption. apply indicator_positive.
  Qed.

  Lemma known_value_sound f c d : known_value f c = Some d -> Q2R d = apply f (Q2R c).
  Proof.
    destruct f; cbn -[Qmult Qfloor]; try destruct (Qeq_bool _ _) eqn:E; intros [= <-];
      try apply Qeq_bool_eq, Qeq_eqR in E.
    - now apply Q2R_inv, Qeq_bool_neq.
    - rewrite <- E, Q2R_mult, sqrt_square; trivial. rewrite <- (Q2R_whole 0). apply Qle_Rle.
      unfold Qle; cbn. generalize (Z.sqrt_nonneg (Qnum c)). lia.
    - now rewrite E, !Q2R_whole, ln_1.
    - now rewrite E, !Q2R_whole, exp_0.
    - rewrite Q2R_whole. symmetry. apply floor_unique. rewrite <- plus_IZR, <- !Q2R_whole.
      split; [apply Qle_Rle, Qfloor_le | apply Qlt_Rlt, Qlt_floor].
  Qed.

  Lemma is_whole_sound p e : is_whole p = true -> exists z, value (M e) p = IZR z.
  Proof.
    induction p as [|[m [n d]] p IH]; cbn [is_whole forallb Qden value]; [now exists 0%Z|].
    intros [[->%Pos.eqb_eq F]%andb_prop [z ->]%IH]%andb_prop.
    assert (exists y, product (M e) m = IZR y) as [y ->].
    { clear IH. induction m as [|k m IH]; [now exists 1%Z|]. cbn in *.
      apply andb_prop in F as [F [y ->]%IH]. unfold is_floor in F. rewrite HM.
      destruct (table k) as [|[]| | | | |]; try easy. eexists. symmetry. apply mult_IZR. }
    exists (n * y + z)%Z. now rewrite Q2R_whole, plus_IZR, mult_IZR.
  Qed.

  Lemma application_sound f p q e :
    application f p = Some q -> value (M e) q = apply f (value (M e) p).
  Proof.
    unfold application. destruct (let? c := as_constant p in known_value f c) eqn:E.
    - intros. succeeded. erewrite constant_value, as_constant_value by eassumption.
      now apply known_value_sound.
    - destruct (_ && _) eqn:W; [|apply symbol_for_sound]. intros [= <-].
      destruct f; try easy. destruct (is_whole_sound p e W) as [z ->].
      symmetry. apply floor_unique. lra.
  Qed.

  Lemma normal_sound :
    (forall t p, polynomial t = Some p -> forall e, value (M e) p = eval M e t) /\
    (forall f l, proposition f = Some l -> forall e, truth (M e) l <-> holds M e f) /\
    (forall fs ls, propositions fs = Some ls -> forall e,
       (Forall (truth (M e)) ls <-> all_hold M e fs) /\
       (Forall (truth (M e)) (map negate ls) <-> ~ any_holds M e fs)).
  Proof.
    apply syntax_ind; intros; simpl polynomial in *; simpl proposition in *;
      simpl propositions in *; succeeded;
      repeat match goal with H :
        forall x, Some _ = Some x -> _ |- _ => specialize (H _ eq_refl) end;
      cbn [eval holds]; autorewrite with poly; rewrite ?truth_negate;
      try erewrite conjunction_sound by eassumption;
      rewrite ?Forall_cons_iff, ?Forall_nil_iff, ?truth_negate;
      repeat match goal with
      | H : positivity _ = Some _ |- _ => rewrite (positivity_sound _ _ e H); clear H
      | H : application _ _ = Some _ |- _ => rewrite (application_sound _ _ _ e H); clear H
      | H : symbol_for _ = Some _ |- _ => rewrite (symbol_for_sound _ _ e H); clear H
      end;
      cbn [meaning apply]; autorewrite with poly; rewrite <- ?H, <- ?H0; try easy; try lra.
    - (* a branch *)
      rewrite <- (branch_iff _ _ _ _ (H e)). assert (T := truth_first e).
      destruct (same_literal l (Yes 1)) eqn:Y; [|destruct (same_literal l (No 1)) eqn:N].
      + apply same_literal_eq in Y as ->. rewrite branch_true; auto.
      + apply same_literal_eq in N as ->. rewrite branch_false; auto.
      + succeeded. erewrite symbol_for_sound by eassumption. cbn. f_equal; auto.
    - now apply integral_ext.
    - tauto.
    - apply H.
    - rewrite (proj2 (H e)). tauto.
    - rewrite indicator_positive. now apply integrable_ext.
    - cbn [map]. rewrite Forall_cons_iff, truth_negate, H. destruct (H0 e) as [-> ->].
      destruct fs; cbn [all_hold any_holds]; tauto.
  Qed.
End Normal.
